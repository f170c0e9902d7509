package io.tapscope.appliance.cli;

import io.tapscope.appliance.http.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of a server's HTTP API, checked before it starts. */
record HttpArguments(InetSocketAddress address, @Nullable Tls tls) {
    private static final Flag HTTP =
            new Flag(null, "http", "[HOST:]PORT", "Serve the HTTP API, by default on loopback");
    private static final Flag CERTIFICATE =
            new Flag(null, "tls-cert", "FILE", "Serve it with TLS, with this PEM certificate chain");
    private static final Flag KEY =
            new Flag(null, "tls-key", "FILE", "The certificate's PEM key, unless that file has it");

    static final List<Flag> FLAGS = List.of(HTTP, CERTIFICATE, KEY);

    /** Null if HTTP is not asked for. */
    static @Nullable HttpArguments of(Arguments arguments) throws IOException {
        String certificate = arguments.value(CERTIFICATE);
        String key = arguments.value(KEY);
        if ((certificate != null && !arguments.has(HTTP)) || (key != null && certificate == null)) {
            throw new UsageException("--tls-key needs --tls-cert, and that needs --http");
        }
        if (!arguments.has(HTTP)) {
            return null;
        }
        InetSocketAddress address = SourceArguments.address(HTTP, arguments.values(HTTP));
        if (certificate == null
                && (address.isUnresolved() || !address.getAddress().isLoopbackAddress())) {
            throw new UsageException(
                    "beyond loopback, --http needs --tls-cert, or its tokens would travel in the clear");
        }
        return new HttpArguments(
                address,
                certificate == null ? null : new Tls(Path.of(certificate), Path.of(key == null ? certificate : key)));
    }
}
