import httpx


def connect(proxy):
    return httpx.Client(proxies=proxy, timeout=5)


def fetch(url, **options):
    return httpx.get(url, **options)
