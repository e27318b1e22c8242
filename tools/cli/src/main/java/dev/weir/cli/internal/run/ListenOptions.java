package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import dev.weir.cli.internal.ui.Addresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the input {@code listen:}. No message quotes a secret. */
public final class ListenOptions {
    private static final String PASSWORD_VARIABLE = "WEIR_KEY_STORE_PASSWORD";

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "A listener takes only requests with the token in this file.")
    @Nullable
    Path tokenFile;

    @Option(names = "--insecure", description = "Let other machines write to a listener without a token.")
    boolean insecure;

    @Option(
            names = "--key-store",
            paramLabel = "FILE",
            description = "Listen with TLS. The password is in " + PASSWORD_VARIABLE + ".")
    @Nullable
    Path keyStore;

    @Option(
            names = "--max-body",
            paramLabel = "SIZE",
            description = "The longest request, also once unpacked. Default: 16MB.")
    @Nullable
    String maxBody;

    @Option(
            names = "--max-connections",
            paramLabel = "N",
            description = "The most connections to a listener. Default: 4096.")
    public @Nullable Integer maxConnections;

    boolean isGiven() {
        return tokenFile != null || insecure || keyStore != null || maxBody != null || maxConnections != null;
    }

    public InetSocketAddress address(String input) {
        InetSocketAddress address = Addresses.parse(Network.LISTEN, input.substring(Network.LISTEN.length()));
        if (!address.getAddress().isLoopbackAddress() && tokenFile == null && !insecure) {
            throw Failure.wrongUse("other machines can write to " + input
                    + ". Give --token-file FILE, or --insecure to let them do so without a token.");
        }
        return address;
    }

    public Optional<Long> maxBodyBytes() {
        return Optional.ofNullable(maxBody).map(text -> Parsers.size("--max-body", text));
    }

    public Optional<String> token() {
        try {
            return tokenFile == null
                    ? Optional.empty()
                    : Optional.of(Files.readString(tokenFile).strip());
        } catch (IOException e) {
            throw Failure.of("cannot read --token-file " + tokenFile + " as text: " + e, e);
        }
    }

    public Optional<SSLContext> tls() {
        if (keyStore == null) {
            return Optional.empty();
        }
        char[] password =
                Objects.requireNonNullElse(System.getenv(PASSWORD_VARIABLE), "").toCharArray();
        try {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(KeyStore.getInstance(keyStore.toFile(), password), password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return Optional.of(context);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw Failure.of(
                    "cannot open --key-store " + keyStore + ": " + e.getMessage()
                            + ". It is PKCS12 or JKS, and its password is in " + PASSWORD_VARIABLE + ".",
                    e);
        }
    }
}
