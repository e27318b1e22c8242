package dev.weir.cli.internal.connectors;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.cli.internal.run.PostConnector;
import dev.weir.formats.write.Format;
import dev.weir.http.HttpOutput;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code http://...} and {@code https://...} as an output. */
public final class HttpConnector implements PostConnector {
    @Override
    public Sink<Row> open(
            PlannedQuery plan,
            String url,
            Format format,
            @Nullable Path file,
            Weir.Durability durability,
            Consumer<String> onWarning) {
        HttpOutput output =
                HttpOutput.to(parse(url)).format(format).columns(plan.columns()).onWarning(onWarning);
        Optional.ofNullable(System.getenv("WEIR_HTTP_AUTHORIZATION")).ifPresent(output::authorization);
        return (file == null ? output : output.keepIn(file, durability)).sink(plan.publicName(), plan.query());
    }

    /** The parser's own message quotes the address, which may hold a secret. */
    @SuppressWarnings("UnusedException")
    private static URI parse(String url) {
        try {
            return new URI(url);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(
                    "the address to post to is malformed at character " + (e.getIndex() + 1) + ": " + e.getReason());
        }
    }
}
