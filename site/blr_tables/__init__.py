"""Reading tables from text files and workbooks. `read` is the way in; `table` holds the types."""
