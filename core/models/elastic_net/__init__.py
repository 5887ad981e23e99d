"""Cox regression with an elastic-net penalty, tuned by repeated cross-validation."""

from .fit import CrossValidation, ElasticNetFit, elastic_net_path, fit_elastic_net

__all__ = ["CrossValidation", "ElasticNetFit", "elastic_net_path", "fit_elastic_net"]
