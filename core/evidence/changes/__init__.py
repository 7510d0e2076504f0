"""What a filing says that the company's earlier ones did not."""
