# The installed package.

install(DIRECTORY src/reprosparse "${REPROSPARSE_GENERATED_DIR}/reprosparse"
  TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
