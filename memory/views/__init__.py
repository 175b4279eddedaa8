from memory.views.library import library_context

__all__ = ["library_context"]
