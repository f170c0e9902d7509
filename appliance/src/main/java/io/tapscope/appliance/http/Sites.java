package io.tapscope.appliance.http;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import com.sun.net.httpserver.Headers;
import io.tapscope.registry.type.IpAddress;
import java.net.InetAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps out the pages of other sites, also those whose own name has been made to resolve to this host. */
final class Sites {
    private static final Pattern HOST = Pattern.compile("(?:\\[([0-9a-f:.]+)]|([a-z0-9_.-]+))(:\\d{1,5})?");

    private final String scheme;
    private final Set<String> names = new HashSet<>(List.of("localhost"));

    /** Its own names are those of loopback and of its certificate. */
    Sites(@Nullable Tls tls) {
        scheme = tls == null ? "http" : "https";
        (tls == null ? List.<String>of() : tls.names())
                .forEach(name -> names.add(canonical(name.toLowerCase(Locale.ROOT))));
    }

    String scheme() {
        return scheme;
    }

    void check(Headers request) {
        String host = String.join(",", request.getOrDefault("Host", List.of())).toLowerCase(Locale.ROOT);
        Matcher parts = HOST.matcher(host);
        if (!parts.matches() || !isOwn(Objects.requireNonNullElse(parts.group(1), parts.group(2)))) {
            throw new Refusal(
                    HTTP_FORBIDDEN,
                    "this server does not go by that Host; use localhost, or a name in its certificate");
        }
        if (!request.getOrDefault("Origin", List.of()).stream().allMatch((scheme + "://" + host)::equalsIgnoreCase)) {
            throw new Refusal(HTTP_FORBIDDEN, "the pages of another Origin cannot use this server");
        }
    }

    private boolean isOwn(String name) {
        return (IpAddress.parse(name) != null && InetAddress.ofLiteral(name).isLoopbackAddress())
                || names.contains(canonical(name))
                || names.contains(name.replaceFirst("^[^.]+", "*"));
    }

    private static String canonical(String name) {
        return Objects.toString(IpAddress.parse(name), name);
    }
}
