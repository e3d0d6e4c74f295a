"""The agent: it runs beside a Ray head, carries out the operator's orders, and reports."""
