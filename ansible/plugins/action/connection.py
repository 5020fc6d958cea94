"""Runs on the controller before each module, so that a task that was only renamed reaches the same cluster."""

from ansible.errors import AnsibleError
from ansible.plugins.action.normal import ActionModule as NormalAction

# Ansible gives a collection's defaults to its own modules alone. A later name goes before an earlier one.
GROUPS = ["group/ansible.builtin.k8s", "group/community.kubernetes.k8s", "group/kubernetes.core.k8s"]
INFO_MODULES = ["community.kubernetes.k8s_info", "kubernetes.core.k8s_info"]


class ActionModule(NormalAction):
    def run(self, tmp=None, task_vars=None):
        arguments = {**self._inherited_defaults(task_vars or {}), **self._task.args}
        if isinstance(arguments.get("kubeconfig"), str) and self._connection.transport == "local":
            arguments["kubeconfig"] = self._located(arguments["kubeconfig"])
        self._task.args = arguments
        return super().run(tmp, task_vars)

    def _inherited_defaults(self, task_vars):
        by_name = {}
        for defaults in self._task.module_defaults or []:
            by_name.update(defaults)
        is_info = self._task.action.endswith("k8s_info")
        inherited = {}
        for name in GROUPS + (INFO_MODULES if is_info else []):
            inherited.update(self._templar.template(by_name.get(name) or {}))
        # Before ansible-core 2.19, an omitted option is left in with this value.
        omitted = task_vars.get("omit", object())
        return {
            key: value
            for key, value in inherited.items()
            if value != omitted and (is_info or not key.startswith("wait"))
        }

    def _located(self, kubeconfig):
        """A kubeconfig may lie in a role's files, and may be in a vault."""
        try:
            path = self._find_needle("files", kubeconfig)
        except AnsibleError:
            return kubeconfig
        return self._loader.get_real_file(path, decrypt=True)
