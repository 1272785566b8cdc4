"""All of the case's SQL. Functions take an open connection, and give back named rows."""
