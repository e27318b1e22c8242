package dev.weir.cli.internal.connectors;

import dev.weir.Source;
import dev.weir.cli.internal.Console;
import dev.weir.cli.internal.run.ListenOptions;
import dev.weir.cli.internal.run.Network;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.InputOptions;
import dev.weir.http.Listener;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A listener that starts once all its streams are ready, since an agent drops what gets a 404. */
final class SharedListener {
    private final Listener.Builder builder;
    private final Console console;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private int missingStreams;

    SharedListener(InetSocketAddress address, Network network) {
        console = network.console;
        ListenOptions options = network.listening;
        // ListenOptions.address has already refused an open address without a token, in terms of the options.
        builder = Listener.on(address).insecure();
        options.token().ifPresent(builder::token);
        options.tls().ifPresent(builder::tls);
        options.maxBodyBytes().ifPresent(builder::maxBodyBytes);
        Optional.ofNullable(options.maxConnections).ifPresent(builder::maxConnections);
        network.stateDirectory().ifPresent(directory -> builder.rememberKeysIn(directory, network.durability()));
    }

    synchronized void expectStream() {
        missingStreams++;
    }

    /** Adds a stream. The call for the last stream starts the listener, and blocks until {@link #stop}. */
    void serve(List<String> names, Source source, Binding binding, InputOptions options) {
        synchronized (this) {
            names.forEach(name -> builder.feed(name, source, binding, options));
            if (--missingStreams > 0) {
                return;
            }
        }
        try (Listener listener = builder.start()) {
            console.say("Listening at " + listener.uri());
            stopped.join();
        }
    }

    void stop() {
        stopped.complete(true);
    }
}
