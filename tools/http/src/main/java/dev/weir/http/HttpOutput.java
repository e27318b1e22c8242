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
 * Makes a sink that posts rows in batches, at least once. Each batch has an {@code Idempotency-Key} of an id, the query's name and
 * its first and last row's numbers. A batch is repeated, as it was, until the server has answered it with a success.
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

    /** No message shows more of the address than its host and port, since the rest can be a secret. */
    public static HttpOutput to(URI uri) {
        if (uri.getHost() == null || !("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))) {
            throw new IllegalArgumentException("an address to post to is http://HOST:PORT/PATH or https://HOST/PATH");
        }
        return new HttpOutput(uri);
    }

    /** The default is JSON Lines. Each batch of CSV has the header. */
    public HttpOutput format(Format chosen) {
        if (chosen == Format.TABLE) {
            throw new IllegalArgumentException("a table is for a terminal; post jsonl, csv or influx");
        }
        format = chosen;
        return this;
    }

    /** The default is all that the query selects. */
    public HttpOutput columns(List<Column> chosen) {
        columns = List.copyOf(chosen);
        return this;
    }

    /** The value of the header {@code Authorization}. By default a user and password in the address make it. */
    public HttpOutput authorization(String value) {
        if (!value.matches("[ -~]+")) {
            throw new IllegalArgumentException("an authorization is one line of ASCII, such as Bearer TOKEN");
        }
        authorization = value;
        return this;
    }

    /** The file that keeps the id, the last row's number and the batches under way. An engine with a journal needs one for each such sink. */
    public HttpOutput keepIn(Path own, Weir.Durability durability) {
        file = own;
        forces = durability == Weir.Durability.POWER;
        return this;
    }

    /** Told when the server goes away, and when it is back. By default that is logged. */
    public HttpOutput onWarning(Consumer<String> handler) {
        onWarning = handler;
        return this;
    }

    /**
     * The sink waits for the server for as long as it takes, unless its thread is interrupted. It fails at an answer that says
     * that trying again is of no use.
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
