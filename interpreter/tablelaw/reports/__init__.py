"""Results and rules laid out for people: tables, charts, pages and spreadsheets."""
