# Prints what decides which wheels this Python can install. It imports only the standard library.
import glob, json, os, platform, re, subprocess, sys, sysconfig


def libc():
    try:
        name, version = os.confstr("CS_GNU_LIBC_VERSION").split()
        return name, version
    except (AttributeError, OSError, ValueError):
        pass
    for loader in glob.glob("/lib/ld-musl-*.so.1"):
        said = subprocess.run([loader], stderr=subprocess.PIPE, universal_newlines=True).stderr
        return "musl", said.partition("Version")[2]
    return "", ""


system, version = ("macos", platform.mac_ver()[0]) if sys.platform == "darwin" else libc()
numbers = [int(number) for number in re.findall(r"\d+", version)] + [0, 0]
print(json.dumps({
    "implementation": sys.implementation.name,
    "version": sys.version_info[:3],
    "abi_flags": getattr(sys, "abiflags", "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""),
    "extension_suffix": sysconfig.get_config_var("EXT_SUFFIX") or "",
    "platform": re.sub(r"[-. ]", "_", sysconfig.get_platform()),
    "machine": platform.machine(),
    "is_32_bit": sys.maxsize < 2**32,
    "system": system,
    "system_version": numbers[:2],
}))
