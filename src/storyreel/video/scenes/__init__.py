"""What a bare video shows: sampling its frames, embedding them, and judging each stretch."""
