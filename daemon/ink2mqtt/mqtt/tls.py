"""TLS towards the broker. The certificate and the host name are always verified."""

import ssl

from ink2mqtt.errors import SetupError
from ink2mqtt.settings.model import BrokerSettings


def tls_context(broker: BrokerSettings) -> ssl.SSLContext | None:
    if not broker.tls:
        return None
    try:
        context = ssl.create_default_context(cafile=broker.ca_file)
    except OSError as error:
        raise SetupError(f"broker.ca_file: can't use {broker.ca_file}: {error.strerror}") from None
    if broker.cert_file:
        try:
            # Given no password, OpenSSL would wait for one on the terminal.
            context.load_cert_chain(broker.cert_file, broker.key_file, password="")
        except OSError as error:
            files = f"{broker.cert_file} with the unencrypted key in {broker.key_file or broker.cert_file}"
            raise SetupError(f"broker.cert_file: can't use {files}: {error.strerror}") from None
    return context
