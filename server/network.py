"""The address by which phones reach this computer."""

from ipaddress import ip_address

import ifaddr

from ..core.errors import HogEyeError

_HOME_PREFIXES = ("192.168.", "10.")  # Containers and virtual machines mostly take 172.


def lan_addresses() -> list[str]:
    """The likeliest first."""
    own = (
        ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    )
    usable = [str(address) for address in own if not address.is_loopback and not address.is_link_local]
    if not usable:
        raise HogEyeError("This computer is on no network: join one, or play without --lan")
    return sorted(usable, key=lambda address: [not address.startswith(prefix) for prefix in _HOME_PREFIXES])
