package dev.weir.dist;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a program can rely on, one fact to a line, such that any break takes a line away. */
final class PublicApi {
    private PublicApi() {}

    static Set<String> of(JavaClasses classes) {
        Set<String> lines = new TreeSet<>();
        classes.stream()
                .filter(type -> !type.getPackageName().matches(".*\\.internal(\\..*)?|dev\\.weir\\.(journal|cli).*"))
                .map(JavaClass::reflect)
                .filter(PublicApi::isVisible)
                .forEach(type -> facts(type)
                        .forEach(fact ->
                                lines.add(shorten(type.getName() + ": " + fact.replace(type.getName() + ".", "")))));
        return lines;
    }

    private static boolean isVisible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static Stream<String> facts(Class<?> type) {
        Stream<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(supertype -> supertype != Object.class)
                .map(Type::getTypeName)
                .map(name -> "is a " + name);
        Stream<String> members = Stream.of(
                        Stream.of(type.getDeclaredFields())
                                .filter(PublicApi::isOffered)
                                .map(field -> field.toGenericString()),
                        Stream.of(type.getDeclaredConstructors())
                                .filter(PublicApi::isOffered)
                                .map(made -> made.toGenericString()),
                        Stream.of(type.getDeclaredMethods())
                                .filter(PublicApi::isOffered)
                                .map(Method::toGenericString))
                .flatMap(stream -> stream);
        return Stream.of(Stream.of(kind(type)), supertypes, members).flatMap(stream -> stream);
    }

    /** A type that programs can implement is broken by one more abstract method, so its line names them all. */
    private static String kind(Class<?> type) {
        if (!type.isInterface() || type.isSealed()) {
            return type.isInterface() ? "interface" : "class";
        }
        return Arrays.stream(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(Method::getName)
                .sorted()
                .collect(Collectors.joining(", ", "interface, implemented by ", ""));
    }

    private static boolean isOffered(Member member) {
        return !member.isSynthetic()
                && (Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers()));
    }

    private static String shorten(String line) {
        return line.replaceAll("public |abstract |final |synchronized |java\\.lang\\.|dev\\.weir\\.", "");
    }
}
