package io.tapscope.appliance.http;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.tapscope.appliance.control.Commands;
import io.tapscope.codegen.parse.QueryException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers over HTTP. Each request has a thread, so a client that stops reading holds up only itself. */
public final class HttpApi implements AutoCloseable {
    private static final String PREFIX = "/api/v1";
    private static final int FAREWELL_SECONDS = 2;

    private final Commands commands;
    private final Tokens tokens;
    private final Sites sites;
    private final HttpServer listener;
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("http").daemon().factory());

    static {
        // The JDK's server has no other way to set these, and by default no limit.
        System.setProperty("jdk.httpserver.maxConnections", "1024");
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public HttpApi(Commands commands, Path state, InetSocketAddress address, @Nullable Tls tls) throws IOException {
        this.commands = commands;
        tokens = new Tokens(state);
        sites = new Sites(tls);
        try {
            listener = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
        } catch (IOException refused) {
            throw new IOException(
                    "cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                            + refused.getMessage(),
                    refused);
        }
        if (tls != null) {
            ((HttpsServer) listener).setHttpsConfigurator(new HttpsConfigurator(tls.context()));
        }
        listener.setExecutor(threads);
        listener.createContext("/", this::serve);
        listener.start();
    }

    /** Where it listens, and where its tokens are. */
    public String describe() {
        String host = listener.getAddress().getAddress().getHostAddress();
        return sites.scheme() + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + listener.getAddress().getPort() + "/ has the console, and " + PREFIX
                + " the API; they take the tokens in the state directory's '"
                + Tokens.FULL + "' and '" + Tokens.READ_ONLY + "'";
    }

    /** Gives the subscribers of a server that has finished a moment to read their last rows. */
    @Override
    public void close() {
        listener.stop(FAREWELL_SECONDS);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("Cache-Control", "no-store");
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
        try (exchange) {
            try {
                answer(exchange);
            } catch (Refusal refusal) {
                if (refusal.status == HTTP_UNAUTHORIZED) {
                    headers.set("WWW-Authenticate", "Bearer");
                }
                WholeReply.send(
                        exchange,
                        refusal.status,
                        WholeReply.JSON,
                        WholeReply.problem(String.valueOf(refusal.getMessage())) + "\n");
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private void answer(HttpExchange exchange) throws IOException, InterruptedException {
        String method = exchange.getRequestMethod();
        String whole = String.valueOf(exchange.getRequestURI().getPath());
        String path = whole.startsWith(PREFIX) ? whole.substring(PREFIX.length()) : "";
        sites.check(exchange.getRequestHeaders());
        if (ConsoleFiles.serve(whole, exchange)) {
            return;
        }
        boolean isFull = tokens.check(exchange.getRequestHeaders().getFirst("Authorization"), !method.equals("GET"));
        exchange.getResponseHeaders().set("Tapscope-Access", isFull ? "full" : "read-only");
        if (path.equals("/openapi.yaml") && method.equals("GET")) {
            try (InputStream document = requireNonNull(HttpApi.class.getResourceAsStream("/openapi.yaml"))) {
                WholeReply.send(exchange, HTTP_OK, "application/yaml", new String(document.readAllBytes(), UTF_8));
            }
            return;
        }
        Route route = routeOf(method, path, exchange);
        Matcher parts = route.match(path);
        String name = parts.matches() && parts.groupCount() > 0 ? parts.group(1) : null;
        try {
            if (name != null) {
                commands.require(name);
            }
        } catch (QueryException unknown) {
            throw new Refusal(HTTP_NOT_FOUND, String.valueOf(unknown.getMessage()));
        }
        commands.answer(
                route.asker().ask(new Call(exchange, name, route.options())),
                route.reply().apply(exchange));
    }

    private static Route routeOf(String method, String path, HttpExchange exchange) {
        List<Route> routes =
                Route.ALL.stream().filter(route -> route.match(path).matches()).toList();
        if (routes.isEmpty()) {
            throw new Refusal(HTTP_NOT_FOUND, "there is nothing here; " + PREFIX + "/openapi.yaml describes the API");
        }
        return routes.stream()
                .filter(route -> route.method().equals(method))
                .findFirst()
                .orElseThrow(() -> {
                    String allowed = routes.stream().map(Route::method).collect(Collectors.joining(", "));
                    exchange.getResponseHeaders().set("Allow", allowed);
                    return new Refusal(HTTP_BAD_METHOD, "this takes " + allowed);
                });
    }
}
