requires_ansible: '>=2.14.0'
action_groups:
  k8s:
    - k8s_info
    - wait
    # So that one set of defaults serves the tasks of both collections.
    - metadata:
        extend_group: [kubernetes.core.k8s]
plugin_routing:
  modules:
    k8s_info:
      action_plugin: kubeready.core.connection
    wait:
      action_plugin: kubeready.core.connection
