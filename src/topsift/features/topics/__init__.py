"""From texts to words, terms and LDA topics, for Mo's features and for the topic map."""
