"""The compiled inner loops if they were built, and the plain ones if not."""

try:
    from edgematch._analysis.kernel import count_layouts, form_of, refined
except ImportError:
    from edgematch._analysis.reference import count_layouts, form_of, refined

__all__ = ["count_layouts", "form_of", "refined"]
