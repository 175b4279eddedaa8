"""The address rule, with no network."""

from ipaddress import IPv4Address, IPv6Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from projects.errors import Refusal
from projects.outbound import is_public, web_address

NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.255.0.9 169.254.1.1
    172.16.0.1 172.31.255.255 192.0.0.8 192.0.0.9 192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1
    198.51.100.1 203.0.113.1 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255
    :: ::1 ::7f00:1 ::ffff:10.0.0.1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::808:808 100::1
    2001::1 2001:db8::1 2002:7f00:1::1 3fff::1 5f00::1 fc00::1 fd12::1 fe80::1%eth0 fec0::1 ff0e::1
"""
PUBLIC = "1.1.1.1 100.63.255.255 100.128.0.0 172.32.0.1 2606:4700::1111 64:ff9b::808:808"


def test_only_addresses_of_the_open_internet_are_public():
    everything = [*NOT_PUBLIC.split(), *PUBLIC.split()]
    assert [each for each in everything if is_public(ip_address(each))] == PUBLIC.split()


@given(st.ip_addresses(v=4) | st.ip_addresses(network="10.0.0.0/8"))
def test_no_wrapping_in_ipv6_makes_an_address_public(address: IPv4Address):
    for prefix, shift in [("::", 0), ("::ffff:0:0", 0), ("64:ff9b::", 0), ("2002::", 80)]:
        wrapped = IPv6Address(prefix) + (int(address) << shift)
        assert is_public(address) or not is_public(wrapped)


@pytest.mark.parametrize(
    "text",
    [
        "example.org",
        "file:///etc/hosts",
        "ftp://example.org/",
        "javascript:alert(1)",
        "http://",
        "http://example.org:0/",
        "http://example.org:70000/",
        "http://example.org/\r\nHost: other",
        "https://ada:secret@example.org/",
    ],
)
def test_what_is_not_a_plain_web_address_is_refused(text):
    with pytest.raises(Refusal, match="A link"):
        web_address(text)


@given(st.text(), st.sampled_from(["", "http://", "https://[", "http://xn--", "http://a:"]))
def test_any_text_is_an_address_or_is_refused(text, start):
    try:
        url = web_address(start + text)
    except Refusal:
        return
    assert url.scheme in ("http", "https")
    assert web_address(str(url)) == url
