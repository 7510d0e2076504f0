"""A hypothesis in, a sourced memo out: plan, analysis, prose and PDF."""
