package io.tapscope.appliance.http;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files of the web console. They need no token: a browser cannot send one for a page, and they hold no data. */
final class ConsoleFiles {
    /** Nothing inline, evaluated or from another origin, so that no text from a packet could run or be sent away. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    /** No folder has a dot, so no path leaves the console's. */
    private static final Pattern FILE = Pattern.compile("(?:/[a-z]+){0,2}/\\w[\\w.-]*\\.(html|js|css|svg)");

    private ConsoleFiles() {}

    /** False, with nothing sent, if the request is for none of them. */
    static boolean serve(String path, HttpExchange exchange) throws IOException {
        Matcher file = FILE.matcher(path.equals("/") ? "/index.html" : path);
        if (!file.matches() || !exchange.getRequestMethod().matches("GET|HEAD")) {
            return false;
        }
        try (InputStream content = ConsoleFiles.class.getResourceAsStream("/console" + file.group())) {
            if (content == null) {
                return false;
            }
            exchange.getResponseHeaders().set("Content-Security-Policy", POLICY);
            WholeReply.send(
                    exchange,
                    HTTP_OK,
                    requireNonNull(TYPES.get(file.group(1))),
                    new String(content.readAllBytes(), UTF_8));
            return true;
        }
    }
}
