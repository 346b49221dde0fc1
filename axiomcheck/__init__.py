"""Is my distance really a metric?"""

__version__ = "0.1.0"
