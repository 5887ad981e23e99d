"""Keeps the server from calling outside hosts, where no Streamlit setting does."""

from streamlit import net_util


def forbid_address_lookups() -> None:
    """Stop Streamlit from looking up this machine's addresses.

    It does so, through a public service, whenever a connection comes from a page on another origin.
    """
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
