@echo off
rem Runs an installed Vitro on Windows. UNTESTED: it has never been run there.
setlocal
set "LIB=%~dp0..\lib"
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" "@%LIB%\jvm.options" --enable-native-access=ALL-UNNAMED "-Djava.library.path=%LIB%\native" -cp "%LIB%\*;%LIB%\viewer\*" %VITRO_JAVA_OPTIONS% dev.vitro.runtime.cli.Main %*
exit /b %ERRORLEVEL%
