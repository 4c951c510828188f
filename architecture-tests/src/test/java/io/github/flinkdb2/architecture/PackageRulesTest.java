// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static io.github.flinkdb2.architecture.Product.CLASSES;
import static io.github.flinkdb2.architecture.Product.INTERNAL;
import static io.github.flinkdb2.architecture.Product.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackageRulesTest {
    @Test
    void noPackagesFormACycle() {
        slices().matching("io.github.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noPartsOfTheInternalsFormACycle() {
        slices().matching(INTERNAL + ".(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cdc", "kafka", "pipeline", "testkit"})
    void otherModulesUseJustTheInternalTypesOnTheirList(String module) throws IOException {
        Path list = Path.of("src/test/resources/internal-types-of-" + module + ".txt");
        List<String> allowed =
                Files.readAllLines(list).stream().filter(line -> !line.startsWith("#")).toList();

        Stream<String> used =
                CLASSES.stream()
                        .filter(type -> type.getName().startsWith(ROOT + "." + module + "."))
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .map(Dependency::getTargetClass)
                        .map(type -> type.getBaseComponentType().getName().split("\\$")[0])
                        .filter(
                                name ->
                                        CLASSES.contain(name)
                                                && isInternalToSink(CLASSES.get(name)))
                        .map(name -> name.substring(ROOT.length() + 1));

        assertThat(used.distinct()).as(list.toString()).hasSameElementsAs(allowed);
    }

    @Test
    void onlyTypesThatAreNamedFromOutsideStandAmongTheApi() {
        Stream<String> others =
                topLevelTypes()
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(PackageRulesTest::isInternalToSink)
                        .filter(type -> !type.getName().startsWith(INTERNAL))
                        .map(JavaClass::getSimpleName);

        // Two are named by service files, and one by the signature of Db2Sink.
        assertThat(others)
                .containsExactlyInAnyOrder(
                        "DataSourceProvider", "Db2TableSinkFactory", "Db2Committable");
    }

    @Test
    void publicTypesOfInternalPackagesAreMarkedInternal() {
        classes()
                .that()
                .resideInAPackage("..internal..")
                .and()
                .areTopLevelClasses()
                .and()
                .arePublic()
                .should()
                .beAnnotatedWith("org.apache.flink.annotation.Internal")
                .check(CLASSES);
    }

    @Test
    void noTwoClassesHaveTheSameName() {
        assertThat(topLevelTypes().map(JavaClass::getSimpleName)).doesNotHaveDuplicates();
    }

    private static Stream<JavaClass> topLevelTypes() {
        return CLASSES.stream()
                .filter(type -> type.isTopLevelClass() && !type.getName().endsWith("package-info"));
    }

    private static boolean isInternalToSink(JavaClass type) {
        return !type.getName().matches(ROOT + "\\.(cdc|kafka|pipeline|testkit)\\..*")
                && !type.isAnnotatedWith("org.apache.flink.annotation.PublicEvolving");
    }
}
