package dev.weir.panel;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The HTTP side of a panel: its socket, its threads and the headers of every answer. */
final class Server {
    /** Says what a request gets. */
    interface Answerer {
        Response answer(Request request) throws IOException;
    }

    private static final int MOST_THREADS = 64;
    /** A client that stalls for this long loses its connection, and frees its thread. */
    private static final long TIMEOUT_SECONDS = 15;

    private static final long CHORE_SECONDS = 1;
    private static final int SERVER_ERROR = 500;
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; "
            + "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private final HttpServer http;
    private final Gate gate;
    private final Answerer routes;
    private final ThreadPoolExecutor workers =
            new ThreadPoolExecutor(0, MOST_THREADS, 30, TimeUnit.SECONDS, new SynchronousQueue<>(), Server::daemon);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Server::daemon);

    @SuppressWarnings("FutureReturnValueIgnored")
    Server(InetSocketAddress address, List<String> hostNames, Answerer routes, Runnable chore) {
        this.routes = routes;
        List<String> names = new ArrayList<>(hostNames);
        names.add(address.getHostString());
        gate = new Gate(names);
        http = bind(address);
        http.createContext("/", this::handle);
        http.setExecutor(this::execute);
        // The server's own thread is a daemon only if the one that starts it is.
        CompletableFuture.runAsync(http::start, timer).join();
        timer.scheduleWithFixedDelay(chore, CHORE_SECONDS, CHORE_SECONDS, TimeUnit.SECONDS);
    }

    private static HttpServer bind(InetSocketAddress address) {
        try {
            return HttpServer.create(address, 0);
        } catch (IOException e) {
            String message = "the panel cannot listen on " + address.getHostString() + ":" + address.getPort() + " ("
                    + e.getMessage() + "); choose another address or port";
            throw new UncheckedIOException(message, new IOException(message, e));
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "weir-panel");
        thread.setDaemon(true);
        return thread;
    }

    @SuppressWarnings({"FutureReturnValueIgnored", "Interruption"})
    private void execute(Runnable exchange) {
        Future<?> running = workers.submit(exchange);
        timer.schedule(() -> running.cancel(true), TIMEOUT_SECONDS, TimeUnit.SECONDS);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response = answer(exchange);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", response.contentType());
            headers.set("Content-Security-Policy", CONTENT_POLICY);
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Cross-Origin-Resource-Policy", "same-origin");
            headers.set("Cache-Control", "no-store");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(response.status(), -1);
            } else {
                exchange.sendResponseHeaders(response.status(), response.body().length);
                exchange.getResponseBody().write(response.body());
            }
        }
    }

    private Response answer(HttpExchange exchange) {
        try {
            gate.check(exchange.getRequestHeaders());
            return routes.answer(Request.of(exchange.getRequestMethod(), exchange.getRequestURI()));
        } catch (Refusal refusal) {
            return Response.text(refusal.status, String.valueOf(refusal.getMessage()));
        } catch (IOException | RuntimeException e) {
            System.getLogger(Panel.class.getName()).log(Level.ERROR, "the panel failed to answer a request", e);
            return Response.text(SERVER_ERROR, "the panel failed to answer; the log says why");
        }
    }

    URI uri() {
        InetAddress bound = http.getAddress().getAddress();
        String host = (bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound).getHostAddress();
        return URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + http.getAddress().getPort() + "/");
    }

    void close() {
        http.stop(0);
        workers.shutdownNow();
        timer.shutdownNow();
    }
}
