package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads a connector from {@code lib/connectors}. Those jars stay off the class path, where every start would open them.
 * The classes that call them are in the command's own jar, so this loader defines that one package itself.
 */
final class ConnectorLoader extends URLClassLoader {
    private static final String PACKAGE = "dev.weir.cli.internal.connectors.";
    private static @Nullable ClassLoader shared;

    private ConnectorLoader(URL[] jars, ClassLoader parent) {
        super("connectors", jars, parent);
    }

    /** Makes an instance of the public class of this simple name. */
    static synchronized <T> T load(String name, Class<T> type) {
        try {
            if (shared == null) {
                shared = create();
            }
            // Libraries find their plug-ins through the context class loader, and the engine's threads inherit it.
            Thread.currentThread().setContextClassLoader(shared);
            return shared.loadClass(PACKAGE + name)
                    .asSubclass(type)
                    .getConstructor()
                    .newInstance();
        } catch (IOException | URISyntaxException | ReflectiveOperationException | LinkageError e) {
            throw Failure.of("cannot load " + name + " from lib/connectors: " + e, e);
        }
    }

    private static ClassLoader create() throws IOException, URISyntaxException {
        URL command =
                ConnectorLoader.class.getProtectionDomain().getCodeSource().getLocation();
        Path directory = Path.of(command.toURI()).resolveSibling("connectors");
        ClassLoader parent = ConnectorLoader.class.getClassLoader();
        if (!Files.isDirectory(directory)) {
            return parent; // Outside a distribution, all is on the class path.
        }
        List<URL> jars = new ArrayList<>(List.of(command));
        try (Stream<Path> files = Files.list(directory)) {
            for (Path jar : files.sorted().toList()) {
                jars.add(jar.toUri().toURL());
            }
        }
        return new ConnectorLoader(jars.toArray(URL[]::new), parent);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(PACKAGE)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }
}
