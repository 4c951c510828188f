// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static io.github.flinkdb2.architecture.Product.CLASSES;
import static io.github.flinkdb2.architecture.Product.INTERNAL;
import static io.github.flinkdb2.architecture.Product.ROOT;
import static io.github.flinkdb2.architecture.Product.TESTKIT;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClass.Predicates;
import com.tngtech.archunit.core.domain.JavaClasses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps all that is said to Db2 in one package, and all of that package in docs/sql. */
class SqlRulesTest {
    private static final String SQL = INTERNAL + ".sql";

    /** The testkit plays Db2's part, and the MySQL source speaks to MySQL. */
    private static final JavaClasses OUTSIDE =
            CLASSES.that(
                    Predicates.resideOutsideOfPackages(SQL, TESTKIT, ROOT + ".pipeline.mysql.."));

    private static final Pattern SQL_OR_CODE =
            Pattern.compile(
                    "^\\s*(SELECT|INSERT INTO|UPDATE|DELETE FROM|MERGE INTO|CALL|SET CURRENT|VALUES"
                            + "|WHERE|(CREATE|ALTER|DROP|TRUNCATE|REORG|COMMENT ON) TABLE) "
                            + "|SYSCAT\\.|SYSPROC\\.|SQLCODE.?-\\d|^[02-5]\\d[0-9A-Z]{2}\\d$");

    @Test
    void noOtherPackageHoldsSqlOrAnErrorCode() {
        Stream<String> found =
                OUTSIDE.stream()
                        .flatMap(
                                type ->
                                        Product.stringsOf(type).stream()
                                                .filter(SQL_OR_CODE.asPredicate())
                                                .map(text -> type.getName() + ": " + text));

        assertThat(found).isEmpty();
    }

    /** A session takes only SqlText, which no other package can make. */
    @Test
    void onlyASessionHandsStatementsToTheDriver() {
        assertThat(callersOf(Connection.class, "prepareStatement|prepareCall|createStatement"))
                .containsOnly("Db2Session");
    }

    @Test
    void onlyTheUsersOwnStatementsAreMadeElsewhere() {
        assertThat(callersOf(Object.class, "ofUser")).containsOnly("SaveModes", "StatementTarget");
    }

    /** SecretMask copies an error without looking at its code. */
    @Test
    void noOtherPackageReadsErrorCodes() {
        assertThat(callersOf(SQLException.class, "getErrorCode|getSQLState"))
                .containsOnly("SecretMask");
    }

    @Test
    void theSqlPackageNeedsNoConnection() {
        noClasses()
                .that()
                .resideInAPackage(SQL)
                .should()
                .dependOnClassesThat(
                        Predicates.assignableTo(Connection.class)
                                .or(Predicates.assignableTo(Statement.class))
                                .or(describe("are other internals", SqlRulesTest::isOtherInternal)))
                .check(CLASSES);
    }

    /** The tests that write docs/sql cannot notice a statement that they never cause. */
    @Test
    void everyPieceOfSqlIsInTheGoldenFiles() throws IOException {
        StringBuilder files = new StringBuilder();
        try (Stream<Path> paths = Files.list(Path.of("../docs/sql"))) {
            for (Path file : paths.filter(path -> path.toString().endsWith(".sql")).toList()) {
                files.append(Files.readString(file));
            }
        }
        String golden = withoutBlanks(files.toString());

        Stream<String> pieces =
                CLASSES.stream()
                        .filter(type -> type.getName().matches(SQL + "\\.\\w+Sql"))
                        .flatMap(type -> Product.stringsOf(type).stream())
                        // Single words and lower case are catalog values and date patterns.
                        .filter(text -> text.matches("[^a-z]*[A-Z][^a-z]*") && text.contains(" "));

        assertThat(pieces)
                .isNotEmpty()
                .filteredOn(piece -> !golden.contains(withoutBlanks(piece)))
                .isEmpty();
    }

    private static Stream<String> callersOf(Class<?> owner, String methods) {
        return OUTSIDE.stream()
                .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
                .filter(call -> call.getName().matches(methods))
                .filter(call -> call.getTargetOwner().isAssignableTo(owner))
                .map(call -> call.getOriginOwner().getSimpleName());
    }

    private static boolean isOtherInternal(JavaClass type) {
        return type.getName().startsWith(INTERNAL) && !type.getPackageName().equals(SQL);
    }

    private static String withoutBlanks(String text) {
        return text.replaceAll("\\s", "");
    }
}
