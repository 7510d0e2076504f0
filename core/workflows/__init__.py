"""The LangGraph graphs, and what drives them."""
