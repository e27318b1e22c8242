package dev.weir.http;

import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.InputOptions;
import dev.weir.formats.read.MessageParser;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP server that feeds sources. It takes InfluxDB's writes, OTLP, Prometheus remote write and JSON Lines, and
 * answers a request once all of it is in the journal. Close it before the engine.
 *
 * <p>The listener's own threads parse several requests at once, and journal them. Those threads also call the
 * options' warning handler and a binding's {@link dev.weir.formats.read.Computation}.
 *
 * <pre>{@code
 * try (var listener = Listener.on(8086).feed("metrics", weir.source("agents"), binding, options).start()) {
 *     ...
 * }
 * }</pre>
 */
public final class Listener implements AutoCloseable {
    private final Server server;

    private Listener(Server server) {
        this.server = server;
    }

    /** Starts a builder for a port on loopback, which only this machine can reach. Port 0 takes any that is free. */
    public static Builder on(int port) {
        return on(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    /** An address other than loopback needs a {@linkplain Builder#token token}, or {@link Builder#insecure}. */
    public static Builder on(InetSocketAddress address) {
        return new Builder(address);
    }

    /** The address at which it listens, with the actual port if 0 was asked for. */
    public URI uri() {
        return server.uri();
    }

    /** Answers the requests that it has read, and stops. */
    @Override
    public void close() {
        server.close();
    }

    /** A wrong setting is an {@link IllegalArgumentException}. */
    public static final class Builder {
        private record Input(Source source, Binding binding, InputOptions options) {}

        private final InetSocketAddress address;
        private final Map<String, Input> inputs = new LinkedHashMap<>();
        private @Nullable String token;
        private boolean insecure;
        private @Nullable SSLContext tls;
        private int maxBodyBytes = 16 << 20;
        private int maxConnections = 4096;
        private Duration requestTimeout = Duration.ofSeconds(10);
        private @Nullable Path stateDirectory;
        private boolean forces;

        private Builder(InetSocketAddress address) {
            this.address = address;
        }

        /**
         * Routes the requests to {@code /NAME/...} to a source, which nothing else may then write. A path with no name
         * goes to the only source, or if there are several to the one with the empty name. The binding must have its
         * {@linkplain Binding.Builder#schema schema}. One source may have several names, which all use the binding and
         * options of the first.
         */
        public Builder feed(String name, Source source, Binding binding, InputOptions options) {
            if (inputs.putIfAbsent(name, new Input(source, binding, options)) != null) {
                throw new IllegalArgumentException("the listener already feeds a source under the name '" + name + "'");
            }
            return this;
        }

        /**
         * Requires this secret of every write: as a bearer token, as InfluxDB's token, or as the password of any user.
         */
        public Builder token(String secret) {
            if (secret.isBlank()) {
                throw new IllegalArgumentException("the token is empty");
            }
            token = secret;
            return this;
        }

        /** Lets whoever can reach the address write without a token. */
        public Builder insecure() {
            insecure = true;
            return this;
        }

        /** Serves HTTPS. */
        public Builder tls(SSLContext context) {
            tls = context;
            return this;
        }

        /** The longest body, also once it is unpacked: from 1 byte to 128 MB. The default is 16 MB. */
        public Builder maxBodyBytes(long bytes) {
            if (bytes < 1 || bytes > 128 << 20) {
                throw new IllegalArgumentException("the limit on a body is from 1 byte to 128 MB");
            }
            maxBodyBytes = (int) bytes;
            return this;
        }

        /** Further connections are told to retry later. The default is 4,096. */
        public Builder maxConnections(int count) {
            if (count < 1) {
                throw new IllegalArgumentException("the limit on connections is at least 1");
            }
            maxConnections = count;
            return this;
        }

        /**
         * How long a request may take to arrive, besides a second for each 16 KB of its body. The default is 10
         * seconds.
         */
        public Builder requestTimeout(Duration limit) {
            if (limit.isNegative() || limit.isZero()) {
                throw new IllegalArgumentException("the request timeout must be positive");
            }
            requestTimeout = limit;
            return this;
        }

        /**
         * Keeps the recent values of {@code Idempotency-Key} in the engine's state directory, so that they outlive a
         * restart.
         */
        public Builder rememberKeysIn(Path directory, Weir.Durability durability) {
            stateDirectory = directory;
            forces = durability == Weir.Durability.POWER;
            return this;
        }

        /**
         * Binds the address and starts serving. An address that cannot be bound is a {@link dev.weir.WeirException}.
         */
        public Listener start() {
            if (token == null
                    && !insecure
                    && (address.isUnresolved() || !address.getAddress().isLoopbackAddress())) {
                throw new IllegalArgumentException(
                        "other machines can reach " + address.getHostString() + ", so it needs token() or insecure()");
            }
            Map<Source, Feed> bySource = new HashMap<>();
            Map<String, Feed> feeds = new LinkedHashMap<>();
            inputs.forEach((name, input) -> feeds.put(
                    name,
                    bySource.computeIfAbsent(
                            input.source,
                            source -> new Feed(
                                    source,
                                    () -> MessageParser.create(input.options, input.binding, false),
                                    RecentKeys.of(source, stateDirectory, forces, System::currentTimeMillis),
                                    input.options.onWarning()))));
            return new Listener(new Server(
                    address,
                    tls,
                    new Router(feeds, new Gate(token)),
                    new Limits(maxBodyBytes, maxConnections, requestTimeout)));
        }
    }
}
