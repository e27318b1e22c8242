package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.Event;
import dev.weir.Expr;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Notes the calls that a parser makes on an event. */
final class RecordedEvent {
    final List<String> calls = new ArrayList<>();
    final Event event = (Event) Proxy.newProxyInstance(
            Event.class.getClassLoader(), new Class<?>[] {Event.class}, (proxy, method, arguments) -> {
                calls.add(method.getName() + " " + describe(arguments));
                return proxy;
            });

    private static String describe(Object[] arguments) {
        if (arguments.length == 4 && arguments[1] instanceof byte[] utf8) {
            return ((Expr) arguments[0]).name() + " " + new String(utf8, (int) arguments[2], (int) arguments[3], UTF_8);
        }
        return Stream.of(arguments)
                .map(argument -> argument instanceof Expr field ? field.name() : argument.toString())
                .collect(Collectors.joining(" "));
    }
}
