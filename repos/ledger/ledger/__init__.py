"""Subscription billing: plans, proration, invoices, VAT and statements."""
