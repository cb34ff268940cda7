"""Searching a corpus or the web: three kinds of query, three back ends, one matcher."""
