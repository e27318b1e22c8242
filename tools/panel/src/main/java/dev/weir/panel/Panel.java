package dev.weir.panel;

import dev.weir.Standby;
import dev.weir.Weir;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A small web server that shows a running engine: the panel at {@code /}, Prometheus metrics at {@code /metrics}, and
 * {@code /health}. It has no login. Its threads never hold up the engine, nor keep the JVM alive. An address that
 * cannot be bound is an {@link UncheckedIOException}.
 *
 * <pre>{@code
 * Panel.serve(weir, 8080);
 * }</pre>
 */
public final class Panel implements AutoCloseable {
    private final Server server;
    private final @Nullable Stage stage;
    private final List<Gauges> results = new CopyOnWriteArrayList<>();

    private Panel(Stage stage, InetSocketAddress address, List<String> hostNames) {
        this.stage = stage;
        try {
            server = new Server(
                    address,
                    hostNames,
                    new Routes(stage, results),
                    () -> stage.board().doChores());
        } catch (RuntimeException e) {
            stage.close();
            throw e;
        }
    }

    private Panel(Standby standby, InetSocketAddress address, List<String> hostNames) {
        stage = null;
        server = new Server(address, hostNames, Routes.of(standby), () -> {});
    }

    /** Serves this machine only. Port 0 takes any that is free. */
    public static Panel serve(Weir weir, int port) {
        return serve(weir, new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    /**
     * Serves whoever can reach the address. A request must name the server by an IP address, as {@code localhost}, by
     * the address's own name or by one of {@code hostNames}.
     */
    public static Panel serve(Weir weir, InetSocketAddress address, String... hostNames) {
        return new Panel(new Board(weir), address, List.of(hostNames));
    }

    /** The same for a standby, which has only {@code /metrics} and {@code /health}. */
    public static Panel serve(Standby standby, InetSocketAddress address, String... hostNames) {
        return new Panel(standby, address, List.of(hostNames));
    }

    /** Serves an engine of its own, over a generated stream of viewers that the page has controls for. */
    public static Panel demo(InetSocketAddress address) {
        return new Panel(new Demo(), address, List.of());
    }

    /** Adds a query's newest rows to {@code /metrics}. */
    public Panel show(Gauges gauges) {
        results.add(gauges);
        return this;
    }

    /** Where to point a browser on this machine. */
    public URI uri() {
        return server.uri();
    }

    /** Stops serving and watching. Only the demo's engine stops with it. */
    @Override
    public void close() {
        server.close();
        if (stage != null) {
            stage.close();
        }
    }
}
