"""The belief graph as one viewer sees it, with its vectors and figures."""
