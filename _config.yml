title: Neural networks for tabular data
author: the nnbook contributors
copyright: "2027"

# The extension builds only the pages in _toc.yml. These folders are not even searched.
exclude_patterns: [".*", node_modules]

execute:
  execute_notebooks: inline # so that prose can quote results with {eval}
  eval_regex: ".+"
  timeout: 1800
  show_tb: true
  stderr_output: warn

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list, less Thebe and intersphinx, which call other hosts.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments # off, but Jupyter Book always passes its setting
      - sphinx_copybutton
      - sphinx_design
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_togglebutton
      - nnbook.site
    language: en
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    exercise_style: solution_follow_exercise
    autodoc_member_order: bysource
    autodoc_default_options: # scikit-learn adds these methods, with links into its own manual
      exclude-members: set_fit_request, set_predict_request, set_score_request
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    napoleon_use_ivar: true
    strip_signature_backslash: true # or an attribute such as classes_ loses its underscore
    napoleon_use_rtype: false
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []
      use_download_button: true
