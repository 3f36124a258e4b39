"""From source text to tokens, trees and triples."""
