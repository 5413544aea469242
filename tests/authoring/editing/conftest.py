from workspaces import put, workspace

__all__ = ["put", "workspace"]
