"""The studio's pages and actions. Each asks the workspace and the reports, and holds no rule."""
