package dev.weir.http;

import dev.weir.ExactlyOnceSink;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.connector.internal.Retry;
import dev.weir.formats.write.Column;
import dev.weir.formats.write.Destination;
import dev.weir.formats.write.Format;
import dev.weir.formats.write.Writers;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds a sink that posts rows in batches, at least once. Each batch has an {@code Idempotency-Key} that is made of
 * the sink's random id, the query's name, and the numbers of the batch's first and last rows. A batch is sent again,
 * unchanged, until the server answers it with a success. The builder is for one thread.
 *
 * <pre>{@code
 * engine.query("alerts", alerts, HttpOutput.to(uri).keepIn(state.resolve("alerts.posts"), PROCESS).sink("alerts", alerts));
 * }</pre>
 */
public final class HttpOutput {
    private final URI uri;
    private Format format = Format.JSONL;
    private @Nullable List<Column> columns;
    private @Nullable String authorization;
    private @Nullable Path file;
    private boolean forces;
    private Consumer<String> onWarning = Retry::log;

    private HttpOutput(URI uri) {
        this.uri = uri;
    }

    /**
     * Starts a builder for an {@code http} or {@code https} address. Any other is an {@link IllegalArgumentException}.
     * Warnings and errors show only its scheme, host and port, since the rest can hold a secret.
     */
    public static HttpOutput to(URI uri) {
        if (uri.getHost() == null || !("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))) {
            throw new IllegalArgumentException("an address to post to is http://HOST:PORT/PATH or https://HOST/PATH");
        }
        return new HttpOutput(uri);
    }

    /**
     * Sets the format of the batches, which cannot be a table. The default is JSON Lines. Each CSV batch has a header.
     */
    public HttpOutput format(Format chosen) {
        if (chosen == Format.TABLE) {
            throw new IllegalArgumentException("a table is for a terminal; post jsonl, csv or influx");
        }
        format = chosen;
        return this;
    }

    /** Sets the columns to post. The default is all that the query selects. */
    public HttpOutput columns(List<Column> chosen) {
        columns = List.copyOf(chosen);
        return this;
    }

    /** Sets the {@code Authorization} header. By default, a user and password in the address are sent as Basic. */
    public HttpOutput authorization(String value) {
        if (!value.matches("[ -~]+")) {
            throw new IllegalArgumentException("an authorization is one line of ASCII, such as Bearer TOKEN");
        }
        authorization = value;
        return this;
    }

    /**
     * Names the file that keeps the sink's id, the number of its last row and the batches that are not yet delivered,
     * so that a restart goes on where it stopped. If the engine has a journal, give each sink a file of its own, and
     * pass the engine's durability.
     */
    public HttpOutput keepIn(Path own, Weir.Durability durability) {
        file = own;
        forces = durability == Weir.Durability.POWER;
        return this;
    }

    /**
     * Sets the handler that is told when the server goes away, and when it is back. By default that is logged. It is
     * called on whichever of the engine's threads is posting, which can be the query's thread or its keeper.
     */
    public HttpOutput onWarning(Consumer<String> handler) {
        onWarning = handler;
        return this;
    }

    /**
     * Makes the sink for a query. When the server is away, the sink waits for as long as it takes, unless its thread is
     * interrupted. It fails at a redirect, at an untrusted certificate, and at a 4xx status other than 408, 425 and
     * 429.
     *
     * @param name the query's name in the idempotency keys, and the measurement in line protocol
     */
    public ExactlyOnceSink<Row> sink(String name, Query query) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        Sink<Row> writer = Writers.rows(
                format,
                name,
                query,
                columns != null
                        ? columns
                        : query.columns().stream().map(Column::of).toList(),
                Destination.stream(text));
        return new PostingSink(
                name, writer, text, new Spool(file, forces), new Poster(uri, format, authorization, onWarning));
    }
}
