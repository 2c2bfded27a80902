"""Shows the lab's reports: as tables for a terminal or Markdown, and as a page with charts."""
