"""What is shared by the logs that people keep themselves: notes, live blogs and spreadsheets."""
