#include "privacy.h"

#include "error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACL "system.posix_acl_access"

void privacy_match(int descriptor, const char* model) {
    const bool is_stdin = g_str_equal(model, "-");
    struct stat theirs;
    struct stat own;
    if ((is_stdin ? fstat(STDIN_FILENO, &theirs) : stat(model, &theirs)) != 0 ||
        !(S_ISREG(theirs.st_mode) || S_ISDIR(theirs.st_mode)) || fstat(descriptor, &own) != 0) {
        return;
    }
    mode_t group = theirs.st_mode >> 3U & S_IRWXO;
    mode_t others = theirs.st_mode & S_IRWXO;
    if (S_ISDIR(theirs.st_mode) && !S_ISDIR(own.st_mode)) {
        group = group & S_IXOTH ? S_IRWXO : 0;
        others = others & S_IXOTH ? S_IRWXO : 0;
    }
    // Under another group, or an access list, the group's bits stand for other people.
    if (theirs.st_gid != own.st_gid || fgetxattr(descriptor, ACL, NULL, 0) > 0 ||
        (is_stdin ? fgetxattr(STDIN_FILENO, ACL, NULL, 0) : getxattr(model, ACL, NULL, 0)) > 0) {
        group = others = group & others;
    }
    fchmod(descriptor, own.st_mode & (S_ISGID | S_IRWXU | group << 3U | others));
}

bool privacy_make_folder(const char* path, const char* model, unsigned depth, GError** error) {
    if (depth == 0 || g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return g_mkdir_with_parents(path, ACCESSPERMS) == 0 || audio_fail_errno(error, path, errno);
    }
    g_autofree char* trimmed = g_strdup(path);
    for (size_t end = strlen(trimmed); end > 1 && trimmed[end - 1] == '/'; end--) {
        trimmed[end - 1] = '\0';
    }
    g_autofree char* parent = g_path_get_dirname(trimmed);
    g_autofree char* model_parent = g_path_get_dirname(model);
    if (!privacy_make_folder(parent, model_parent, depth - 1, error)) {
        return false;
    }
    if (mkdir(path, ACCESSPERMS) != 0) {
        return errno == EEXIST || audio_fail_errno(error, path, errno);
    }
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    privacy_match(folder, model);
    close(folder);
    return true;
}
