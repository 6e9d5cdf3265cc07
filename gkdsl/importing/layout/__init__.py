"""Where a sheet has its headers, its records and its asides."""
