from .env_base import EnvBase

__all__ = ["EnvBase"]
